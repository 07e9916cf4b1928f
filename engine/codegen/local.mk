libengine_a_SOURCES += \
	engine/codegen/program.h
