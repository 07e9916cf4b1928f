libengine_a_SOURCES += \
	engine/base/arena.c \
	engine/base/arena.h \
	engine/base/base.h \
	engine/base/byte_scan.h \
	engine/base/context.c \
	engine/base/context.h \
	engine/base/cpu.c \
	engine/base/cpu.h \
	engine/base/guard.c \
	engine/base/hash.c \
	engine/base/hash.h \
	engine/base/identifier.c \
	engine/base/identifier.h \
	engine/base/keyword_list.h \
	engine/base/memory.c \
	engine/base/memory.h \
	engine/base/name_map.c \
	engine/base/name_map.h \
	engine/base/pages.c \
	engine/base/pages.h \
	engine/base/parallel.c \
	engine/base/parallel.h \
	engine/base/small_blocks.c \
	engine/base/small_blocks.h \
	engine/base/sqlstate.h \
	engine/base/text.c \
	engine/base/text.h
