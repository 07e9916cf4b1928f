libengine_a_SOURCES += \
	engine/cache/cache.c \
	engine/cache/cache.h \
	engine/cache/cached_column.c \
	engine/cache/cached_column.h \
	engine/cache/file_cache.c \
	engine/cache/file_cache.h \
	engine/cache/memory_relation.c \
	engine/cache/memory_relation.h \
	engine/cache/pins.c \
	engine/cache/pins.h \
	engine/cache/plan_cache.c \
	engine/cache/plan_cache.h \
	engine/cache/scan_hints.c \
	engine/cache/scan_hints.h \
	engine/cache/shelf.c \
	engine/cache/shelf.h
