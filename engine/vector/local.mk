libengine_a_SOURCES += \
	engine/vector/batch.h \
	engine/vector/mask.h \
	engine/vector/segment.h \
	engine/vector/vector.h
