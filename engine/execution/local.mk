libengine_a_SOURCES += \
	engine/execution/execution.h \
	engine/execution/explain.h
