libengine_a_SOURCES += \
	engine/base/arena.h \
	engine/base/base.h \
	engine/base/context.h \
	engine/base/cpu.h \
	engine/base/hash.h \
	engine/base/memory.h \
	engine/base/name_map.h \
	engine/base/parallel.h \
	engine/base/sqlstate.h \
	engine/base/text.h
