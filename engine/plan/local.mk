libengine_a_SOURCES += \
	engine/plan/expr.h \
	engine/plan/plan.h \
	engine/plan/relation.h \
	engine/plan/unresolved.h
