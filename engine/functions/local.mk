libengine_a_SOURCES += \
	engine/functions/function.h \
	engine/functions/registry.h \
	engine/functions/services.h
