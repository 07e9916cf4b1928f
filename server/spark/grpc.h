/* gRPC calls that send one message and get any number back. A channel has a thread with an event loop, which moves
 * the bytes of all its calls. Any other thread may start a call, and one at a time may then use it. */
#pragma once
#include "server/spark/endpoint.h"
#include <protobuf-c/protobuf-c.h>

typedef struct GrpcChannel GrpcChannel;
typedef struct GrpcCall GrpcCall;

/* Connects only when a call needs it to. NULL if its thread cannot be started. */
GrpcChannel *grpc_channel_open(const Endpoint *endpoint);
/* All its calls must have been released. Those that are still running get a moment to finish. */
void grpc_channel_close(GrpcChannel *channel);

/* Never waits or unwinds, so a clean-up may call it. NULL if there is no memory. `method` must outlast the call. */
GrpcCall *grpc_call_start(GrpcChannel *channel, const char *method, const ProtobufCMessage *request);
/* With `cancel` the server is told to stop; without, the call runs on unheard. A NULL call is ignored. */
void grpc_call_release(GrpcCall *call, bool cancel);

typedef enum {
    GRPC_OK = 0,
    GRPC_UNKNOWN = 2,
    GRPC_PERMISSION_DENIED = 7,
    GRPC_UNAVAILABLE = 14,
    GRPC_UNAUTHENTICATED = 16,
    GRPC_UNREACHED = -1, /* these two are the channel's own */
    GRPC_BROKEN = -2,
} GrpcCode;

typedef struct GrpcStatus {
    GrpcCode code;
    Text message;
    Text details; /* an encoded google.rpc.Status, or nothing */
} GrpcStatus;

/* Waits for the next message, and unpacks it into cx->arena. When none is left it sets *message to NULL, and *status
 * to how the call ended. False only if the statement is cancelled, or the message is malformed. */
MUST_USE bool grpc_call_receive(GrpcCall *call, Context *cx, const ProtobufCMessageDescriptor *kind, void **message,
                                GrpcStatus *status);
/* A message in the arena; NULL if the bytes are not one. */
void *grpc_unpack(Arena *arena, const ProtobufCMessageDescriptor *kind, Text bytes);
