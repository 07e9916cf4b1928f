libengine_a_SOURCES += \
	engine/cache/cache.h
