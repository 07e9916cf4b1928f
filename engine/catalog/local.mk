libengine_a_SOURCES += \
	engine/catalog/acl.c \
	engine/catalog/acl.h \
	engine/catalog/bootstrap.c \
	engine/catalog/bootstrap.h \
	engine/catalog/catalog.c \
	engine/catalog/catalog.h \
	engine/catalog/domains.c \
	engine/catalog/domains.h \
	engine/catalog/edit.c \
	engine/catalog/edit.h \
	engine/catalog/entry.c \
	engine/catalog/entry.h \
	engine/catalog/entry_codec.c \
	engine/catalog/entry_codec.h \
	engine/catalog/keys.h \
	engine/catalog/listing.c \
	engine/catalog/listing.h \
	engine/catalog/password.c \
	engine/catalog/password.h \
	engine/catalog/privileges.c \
	engine/catalog/privileges.h \
	engine/catalog/relations.c \
	engine/catalog/row_types.c \
	engine/catalog/row_types.h \
	engine/catalog/sequences.c \
	engine/catalog/sequences.h
