libengine_a_SOURCES += \
	engine/sources/copy.h \
	engine/sources/option.h \
	engine/sources/roots.c \
	engine/sources/roots.h \
	engine/sources/source.h
