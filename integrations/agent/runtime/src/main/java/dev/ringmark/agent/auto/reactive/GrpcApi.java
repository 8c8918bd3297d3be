package dev.ringmark.agent.auto.reactive;

import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Member;
import dev.ringmark.agent.auto.http.ClientCalls;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** What the probes of gRPC's servers and clients both read. */
final class GrpcApi {
    private static final String METADATA = "io.grpc.Metadata";

    private final Member marshaller;
    private final Member newKey;
    private final Member getHeader;
    private final Member putHeader;
    private final Member code;
    private final Member codeValue;
    private final Member cause;
    private final Member attribute;
    private final Member localAddress;
    private final Member remoteAddress;

    /** By the class of the metadata. The values are of none of the agent's types, so they do not keep its loader. */
    private final ClassValue<AtomicReference<@Nullable Object>> traceparentKeys = new ClassValue<>() {
        @Override
        protected AtomicReference<@Nullable Object> computeValue(Class<?> metadata) {
            return new AtomicReference<>();
        }
    };

    GrpcApi(Declarations library) {
        marshaller = library.field(METADATA, "ASCII_STRING_MARSHALLER");
        newKey = library.method(METADATA + "$Key", "of", "java.lang.String", METADATA + "$AsciiMarshaller");
        getHeader = library.method(METADATA, "get", "*");
        putHeader = library.method(METADATA, "put", "*", "*");
        code = library.method("io.grpc.Status", "getCode");
        codeValue = library.method("io.grpc.Status$Code", "value");
        cause = library.method("io.grpc.Status", "getCause");
        attribute = library.method("io.grpc.Attributes", "get", "*");
        localAddress = library.field("io.grpc.Grpc", "TRANSPORT_ATTR_LOCAL_ADDR");
        remoteAddress = library.field("io.grpc.Grpc", "TRANSPORT_ATTR_REMOTE_ADDR");
    }

    @Nullable
    String traceparent(Object metadata) throws Throwable {
        return (String) getHeader.call(metadata, traceparentKey(metadata));
    }

    void addTraceparent(Object metadata, String value) throws Throwable {
        putHeader.call(metadata, traceparentKey(metadata), value);
    }

    long code(@Nullable Object status) throws Throwable {
        return codeValue.number(code.get(status));
    }

    @Nullable
    Throwable cause(@Nullable Object status) throws Throwable {
        return (Throwable) cause.get(status);
    }

    int localPort(@Nullable Object attributes) throws Throwable {
        return Addresses.portOf(attribute.call(attributes, localAddress.get(attributes)));
    }

    int remotePort(@Nullable Object attributes) throws Throwable {
        return Addresses.portOf(attribute.call(attributes, remoteAddress.get(attributes)));
    }

    private @Nullable Object traceparentKey(Object metadata) throws Throwable {
        AtomicReference<@Nullable Object> key = traceparentKeys.get(metadata.getClass());
        if (key.get() == null) {
            key.set(newKey.call(metadata, ClientCalls.TRACEPARENT, marshaller.get(metadata)));
        }
        return key.get();
    }
}
