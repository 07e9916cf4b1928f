libengine_a_SOURCES += \
	engine/catalog/catalog.h \
	engine/catalog/entry.h \
	engine/catalog/password.c \
	engine/catalog/password.h
