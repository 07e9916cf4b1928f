libengine_a_SOURCES += \
	engine/functions/comparisons.c \
	engine/functions/comparisons.h \
	engine/functions/families.h \
	engine/functions/function.h \
	engine/functions/registry.c \
	engine/functions/registry.h \
	engine/functions/services.h
