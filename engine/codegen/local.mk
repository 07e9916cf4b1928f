libengine_a_SOURCES += \
	engine/codegen/blend.c \
	engine/codegen/call.c \
	engine/codegen/choice.c \
	engine/codegen/compare.c \
	engine/codegen/compare.h \
	engine/codegen/compile.c \
	engine/codegen/evaluator.c \
	engine/codegen/evaluator.h \
	engine/codegen/guard.c \
	engine/codegen/logic.c \
	engine/codegen/lookup.c \
	engine/codegen/members.c \
	engine/codegen/members.h \
	engine/codegen/print.c \
	engine/codegen/program.h \
	engine/codegen/quantified.c \
	engine/codegen/step.c \
	engine/codegen/step.h \
	engine/codegen/test.c \
	engine/codegen/value_set.c \
	engine/codegen/value_set.h
