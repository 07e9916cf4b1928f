libengine_a_SOURCES += \
	engine/types/type.h \
	engine/types/value.h
