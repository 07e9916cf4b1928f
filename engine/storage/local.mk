libengine_a_SOURCES += \
	engine/storage/shared.h
