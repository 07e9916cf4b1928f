libengine_a_SOURCES += \
	engine/functions/aggregates/count.c \
	engine/functions/aggregates/extreme.c \
	engine/functions/aggregates/groups.h \
	engine/functions/aggregates/sum.c \
	engine/functions/cast_table.h \
	engine/functions/comparisons.c \
	engine/functions/comparisons.h \
	engine/functions/families.h \
	engine/functions/function.h \
	engine/functions/numbers/casts.c \
	engine/functions/numbers/floats.c \
	engine/functions/numbers/floats.h \
	engine/functions/numbers/integers.c \
	engine/functions/numbers/lanes.c \
	engine/functions/numbers/lanes.h \
	engine/functions/numbers/numerics.c \
	engine/functions/numbers/series.c \
	engine/functions/registry.c \
	engine/functions/registry.h \
	engine/functions/services.h \
	engine/functions/shared.c \
	engine/functions/shared.h \
	engine/functions/string_casts.c \
	engine/functions/window.c \
	engine/functions/window.h
