libengine_a_SOURCES += \
	engine/plan/column_set.c \
	engine/plan/equality.c \
	engine/plan/expr.c \
	engine/plan/expr.h \
	engine/plan/expr_print.c \
	engine/plan/integrity.c \
	engine/plan/integrity.h \
	engine/plan/node.c \
	engine/plan/node.h \
	engine/plan/plan.c \
	engine/plan/plan.h \
	engine/plan/plan_print.c \
	engine/plan/plan_walk.c \
	engine/plan/relation.h \
	engine/plan/renumber.c \
	engine/plan/rule.c \
	engine/plan/rule.h \
	engine/plan/scan_reader.c \
	engine/plan/scan_reader.h \
	engine/plan/unresolved.c \
	engine/plan/unresolved.h
