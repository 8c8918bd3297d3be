import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.Attributes;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientStreamTracer;
import io.grpc.EquivalentAddressGroup;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.NameResolver;
import io.grpc.ServerCall;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;

/** A gRPC server that also calls itself. */
public final class GrpcService {
    private static final Semaphore PROGRESS = new Semaphore(0);
    private static final MethodDescriptor<String, String> GET = method("Get", MethodType.UNARY);
    private static final MethodDescriptor<String, String> RELAY = method("Relay", MethodType.UNARY);
    private static final MethodDescriptor<String, String> CHAT = method("Chat", MethodType.BIDI_STREAMING);
    private static final MethodDescriptor<String, String> NEVER = method("Never", MethodType.CLIENT_STREAMING);
    private static final Executor CALLBACKS =
            new ForkJoinPool(1, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, true);
    private static int port;

    public static void main(String[] args) throws Exception {
        ServerServiceDefinition service = ServerServiceDefinition.builder("shop.v1beta1.Shop")
                .addMethod(GET, ServerCalls.asyncUnaryCall(GrpcService::get))
                .addMethod(RELAY, ServerCalls.asyncUnaryCall(GrpcService::relay))
                .addMethod(CHAT, ServerCalls.asyncBidiStreamingCall(GrpcService::chat))
                .addMethod(NEVER, (call, headers) -> never())
                .build();
        port = NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", 0))
                .addService(service)
                .build()
                .start()
                .getPort();
        InProcessServerBuilder.forName("shop")
                .directExecutor()
                .addService(service)
                .build()
                .start();
        ManagedChannel channel = ManagedChannelBuilder.forAddress("127.0.0.1", port)
                .usePlaintext()
                .build();
        ManagedChannel inProcess = InProcessChannelBuilder.forName("shop").build();
        Rounds.run(() -> round(channel, inProcess));
    }

    private static List<String> round(Channel channel, Channel inProcess) throws Exception {
        List<String> answers = new ArrayList<>();
        answers.add(call(channel, GET, 1, "plain"));
        answers.add(call(channel, GET, 2, "refuse"));
        answers.add(call(channel, GET, 3, "throw"));
        answers.add(call(channel, method("Missing", MethodType.UNARY), 4, "secret"));
        answers.add(call(channel, CHAT, 5, "one", "two"));
        answers.add(call(channel, RELAY, 6, "relayed"));
        answers.add(call(inProcess, GET, 7, "in process"));

        ClientCall<String, String> abandoned = channel.newCall(NEVER, CallOptions.DEFAULT);
        CompletableFuture<String> answer = start(abandoned, 8);
        PROGRESS.acquire();
        abandoned.cancel("secret", null);
        answers.add(answer.get());
        PROGRESS.acquire();

        ManagedChannel unresolved = unresolvedChannel("localhost", new CompletableFuture<>());
        ClientCall<String, String> held = unresolved.newCall(GET, CallOptions.DEFAULT);
        answer = start(held, 9);
        held.cancel("secret", null);
        answers.add(answer.get());
        unresolved.shutdownNow();
        return answers;
    }

    private static void get(String request, StreamObserver<String> response) {
        Steps.step(request);
        switch (request) {
            case "refuse" ->
                response.onError(Status.NOT_FOUND.withDescription("secret").asException());
            case "throw" -> throw new IllegalStateException("secret");
            default -> {
                response.onNext("secret");
                response.onCompleted();
            }
        }
    }

    /** Over a new channel, which has yet to resolve its name. */
    private static void relay(String request, StreamObserver<String> response) {
        CompletableFuture<Void> started = new CompletableFuture<>();
        ManagedChannel channel = unresolvedChannel("127.0.0.1:" + port, started);
        ClientCalls.asyncUnaryCall(channel.newCall(GET, withLateListener()), request, new StreamObserver<>() {
            @Override
            public void onNext(String answer) {
                response.onNext(Steps.step("relayed answer"));
            }

            @Override
            public void onError(Throwable thrown) {
                response.onError(thrown);
            }

            @Override
            public void onCompleted() {
                Steps.step("relayed close");
                channel.shutdown();
                response.onCompleted();
            }
        });
        started.complete(null);
    }

    /** The answer arrives before gRPC has connected the waiting call's listener, as it does on a busy machine. */
    private static CallOptions withLateListener() {
        CompletableFuture<Void> closed = new CompletableFuture<>();
        return CallOptions.DEFAULT
                .withExecutor(task -> {
                    if (task.getClass().getName().endsWith("DrainListenerRunnable")) {
                        closed.thenRunAsync(task, CALLBACKS);
                    } else {
                        CALLBACKS.execute(task);
                    }
                })
                .withStreamTracerFactory(new ClientStreamTracer.Factory() {
                    @Override
                    public ClientStreamTracer newClientStreamTracer(
                            ClientStreamTracer.StreamInfo stream, Metadata headers) {
                        return new ClientStreamTracer() {
                            @Override
                            public void streamClosed(Status status) {
                                closed.complete(null);
                            }
                        };
                    }
                });
    }

    private static StreamObserver<String> chat(StreamObserver<String> response) {
        Steps.step("chat");
        return new StreamObserver<>() {
            @Override
            public void onNext(String message) {
                response.onNext(Steps.step(message));
            }

            @Override
            public void onError(Throwable thrown) {}

            @Override
            public void onCompleted() {
                Steps.step("half closed");
                response.onCompleted();
            }
        };
    }

    private static ServerCall.Listener<String> never() {
        PROGRESS.release();
        return new ServerCall.Listener<>() {
            @Override
            public void onCancel() {
                Steps.step("cancelled");
                PROGRESS.release();
            }
        };
    }

    private static ManagedChannel unresolvedChannel(String authority, CompletableFuture<Void> resolve) {
        NameResolver late = new NameResolver() {
            @Override
            public String getServiceAuthority() {
                return authority;
            }

            @Override
            public void start(Listener2 listener) {
                resolve.thenRun(() -> listener.onAddresses(
                        List.of(new EquivalentAddressGroup(new InetSocketAddress("127.0.0.1", port))),
                        Attributes.EMPTY));
            }

            @Override
            public void shutdown() {}
        };
        return ManagedChannelBuilder.forTarget("late:///shop")
                .usePlaintext()
                .nameResolverFactory(new NameResolver.Factory() {
                    @Override
                    public NameResolver newNameResolver(URI target, NameResolver.Args args) {
                        return late;
                    }

                    @Override
                    public String getDefaultScheme() {
                        return "late";
                    }
                })
                .build();
    }

    private static String call(
            Channel channel, MethodDescriptor<String, String> method, int request, String... messages)
            throws Exception {
        ClientCall<String, String> call = channel.newCall(method, CallOptions.DEFAULT);
        CompletableFuture<String> answer = start(call, request);
        List.of(messages).forEach(call::sendMessage);
        call.halfClose();
        return answer.get();
    }

    private static CompletableFuture<String> start(ClientCall<String, String> call, int request) {
        Metadata headers = new Metadata();
        headers.put(Metadata.Key.of("traceparent", Metadata.ASCII_STRING_MARSHALLER), Steps.traceparent(request));
        headers.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "secret");
        CompletableFuture<String> answer = new CompletableFuture<>();
        List<String> received = new ArrayList<>();
        call.start(
                new ClientCall.Listener<>() {
                    @Override
                    public void onMessage(String message) {
                        received.add(message);
                    }

                    @Override
                    public void onClose(Status status, Metadata trailers) {
                        answer.complete(status.getCode() + " " + received);
                    }
                },
                headers);
        call.request(Integer.MAX_VALUE);
        return answer;
    }

    private static MethodDescriptor<String, String> method(String name, MethodType type) {
        MethodDescriptor.Marshaller<String> text = new MethodDescriptor.Marshaller<>() {
            @Override
            public InputStream stream(String value) {
                return new ByteArrayInputStream(value.getBytes(UTF_8));
            }

            @Override
            public String parse(InputStream stream) {
                try {
                    return new String(stream.readAllBytes(), UTF_8);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        };
        return MethodDescriptor.newBuilder(text, text)
                .setFullMethodName("shop.v1beta1.Shop/" + name)
                .setType(type)
                .build();
    }
}
