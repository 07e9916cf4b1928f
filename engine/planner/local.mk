libengine_a_SOURCES += \
	engine/planner/aggregates.c \
	engine/planner/joins.c \
	engine/planner/key_filters.c \
	engine/planner/orders.c \
	engine/planner/planner.c \
	engine/planner/planner.h \
	engine/planner/scans.c \
	engine/planner/strategy.c \
	engine/planner/strategy.h
