libengine_a_SOURCES += \
	engine/vector/batch.c \
	engine/vector/batch.h \
	engine/vector/column_buffer.c \
	engine/vector/column_buffer.h \
	engine/vector/concatenate.c \
	engine/vector/convert.h \
	engine/vector/gather.c \
	engine/vector/mask.c \
	engine/vector/mask.h \
	engine/vector/segment.h \
	engine/vector/simd.h \
	engine/vector/vector.c \
	engine/vector/vector.h
