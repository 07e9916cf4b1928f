libengine_a_SOURCES += \
	engine/engine.h \
	engine/query_execution.c \
	engine/query_execution.h
