libengine_a_SOURCES += \
	engine/engine.h
