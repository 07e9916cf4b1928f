libengine_a_SOURCES += \
	engine/spark/absent.c

include engine/spark/connect/local.mk
