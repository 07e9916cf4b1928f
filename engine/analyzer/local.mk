libengine_a_SOURCES += \
	engine/analyzer/analyzer.h
