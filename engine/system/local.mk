libengine_a_SOURCES += \
	engine/system/acl.c \
	engine/system/acl.h \
	engine/system/catalog_types.c \
	engine/system/identifier_types.c \
	engine/system/names.c \
	engine/system/names.h \
	engine/system/procedures.c \
	engine/system/procedures.h \
	engine/system/rows.c \
	engine/system/rows.h
