libengine_a_SOURCES += \
	engine/parser/build.h \
	engine/parser/build_expr.c \
	engine/parser/build_json.c \
	engine/parser/build_json.h \
	engine/parser/build_name.c \
	engine/parser/build_query.c \
	engine/parser/build_statement.c \
	engine/parser/build_table.c \
	engine/parser/keywords.c \
	engine/parser/lexemes.c \
	engine/parser/lexemes.h \
	engine/parser/parser.c \
	engine/parser/parser.h \
	engine/parser/state.h \
	engine/parser/statement.h \
	engine/parser/tokens.c \
	engine/parser/tokens.h

PARSER_GENERATED = engine/parser/grammar.c engine/parser/grammar.h engine/parser/scanner.c engine/parser/scanner.h
nodist_libengine_a_SOURCES += $(PARSER_GENERATED)
BUILT_SOURCES += $(PARSER_GENERATED)
CLEANFILES += $(PARSER_GENERATED)
EXTRA_DIST += engine/parser/grammar.y engine/parser/scanner.l

engine/parser/grammar.c: engine/parser/grammar.y
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(BISON) -Wall -Werror --header=engine/parser/grammar.h -o $@ $<
engine/parser/scanner.c: engine/parser/scanner.l
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(FLEX) --header-file=engine/parser/scanner.h -o $@ $<
engine/parser/grammar.h: engine/parser/grammar.c
engine/parser/scanner.h: engine/parser/scanner.c
