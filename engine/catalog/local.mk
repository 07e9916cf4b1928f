libengine_a_SOURCES += \
	engine/catalog/catalog.h \
	engine/catalog/entry.h
