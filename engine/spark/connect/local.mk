EXTRA_DIST += engine/spark/connect/messages.proto

if HAVE_SPARK
libengine_a_SOURCES += \
	engine/spark/connect/client.c

SPARK_GENERATED = engine/spark/connect/messages.pb-c.c engine/spark/connect/messages.pb-c.h
nodist_libengine_a_SOURCES += $(SPARK_GENERATED)
BUILT_SOURCES += $(SPARK_GENERATED)
CLEANFILES += $(SPARK_GENERATED)

engine/spark/connect/messages.pb-c.c: engine/spark/connect/messages.proto
	$(AM_V_GEN)$(PROTOC_C) --proto_path=$(srcdir) --c_out=. engine/spark/connect/messages.proto
engine/spark/connect/messages.pb-c.h: engine/spark/connect/messages.pb-c.c
endif
