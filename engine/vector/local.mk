libengine_a_SOURCES += \
	engine/vector/batch.c \
	engine/vector/batch.h \
	engine/vector/chunk.h \
	engine/vector/column_buffer.c \
	engine/vector/column_buffer.h \
	engine/vector/column_builder.h \
	engine/vector/concatenate.c \
	engine/vector/convert.h \
	engine/vector/gather.c \
	engine/vector/mask.c \
	engine/vector/mask.h \
	engine/vector/segment.h \
	engine/vector/segment_builder.h \
	engine/vector/simd.h \
	engine/vector/statistics.h \
	engine/vector/vector.c \
	engine/vector/vector.h
