EXTRA_DIST += engine/spark/connect/messages.proto

if HAVE_SPARK
libengine_a_SOURCES += \
	engine/spark/connect/client.c \
	engine/spark/connect/dial.c \
	engine/spark/connect/dial.h \
	engine/spark/connect/endpoint.c \
	engine/spark/connect/endpoint.h \
	engine/spark/connect/failure.c \
	engine/spark/connect/failure.h \
	engine/spark/connect/grpc.c \
	engine/spark/connect/grpc.h \
	engine/spark/connect/http2.c \
	engine/spark/connect/http2.h \
	engine/spark/connect/sessions.c \
	engine/spark/connect/sessions.h

SPARK_GENERATED = engine/spark/connect/messages.pb-c.c engine/spark/connect/messages.pb-c.h
nodist_libengine_a_SOURCES += $(SPARK_GENERATED)
BUILT_SOURCES += $(SPARK_GENERATED)
CLEANFILES += $(SPARK_GENERATED)

engine/spark/connect/messages.pb-c.c: engine/spark/connect/messages.proto
	$(AM_V_GEN)$(PROTOC_C) --proto_path=$(srcdir) --c_out=. engine/spark/connect/messages.proto
engine/spark/connect/messages.pb-c.h: engine/spark/connect/messages.pb-c.c
endif
