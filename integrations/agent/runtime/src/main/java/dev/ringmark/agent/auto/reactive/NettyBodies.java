package dev.ringmark.agent.auto.reactive;

import dev.ringmark.agent.auto.Advice;
import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Member;
import dev.ringmark.agent.auto.Request;
import dev.ringmark.agent.auto.Requests;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.WeakIdentityMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a request current while an event loop delivers a body to its code, or asks that code for more of one. */
final class NettyBodies {
    static final String CHANNEL_OPERATIONS = "reactor.netty.channel.ChannelOperations";

    private static final String RECEIVE = "reactor.netty.channel.FluxReceive";
    private static final String SEND = "reactor.netty.channel.MonoSendMany$SendManyInner";
    private static final String CLIENT_OPERATIONS = "reactor.netty.http.client.HttpClientOperations";
    private static final int MAX_CLIENT_RESPONSES = 1 << 16;

    private final Requests requests;
    private final WeakIdentityMap<NettyExchanges.Exchange> exchanges;
    /** Who reads the response to a call of Reactor Netty's client, by the call's operations. */
    private final WeakIdentityMap<Request> readers;

    private final Member ofHttp;

    NettyBodies(Declarations library, Tracing tracing, WeakIdentityMap<NettyExchanges.Exchange> exchanges) {
        this.exchanges = exchanges;
        requests = tracing.requests();
        readers = tracing.newMap(MAX_CLIENT_RESPONSES);
        ofHttp = library.field("reactor.netty.http.HttpOperations", "statusAndHeadersSent");
    }

    void declare(Declarations library) {
        Member parent = library.field(RECEIVE, "parent");
        Member receiver = library.field(RECEIVE, "receiver");
        Member isDelivered = library.method(RECEIVE, "isDisposed");
        Member channel = library.method(SEND, "channel");
        Member operationsOfChannel = library.method(CHANNEL_OPERATIONS, "get", "io.netty.channel.Channel");

        library.hook(RECEIVE, "subscribe", "reactor.core.CoreSubscriber").with(invocation -> {
            Object operations = parent.get(invocation.self());
            Request reader = requests.current();
            // Not its subclass for WebSockets, whose connection many requests may share.
            if (reader != null
                    && operations != null
                    && operations.getClass().getName().equals(CLIENT_OPERATIONS)) {
                readers.put(operations, reader);
            }
            return null;
        });
        library.hook(RECEIVE, "startReceiver", "*").with(invocation -> switchToOwner(parent.get(invocation.self())));
        Advice delivery = invocation ->
                receiver.get(invocation.self()) == null ? null : switchToOwner(parent.get(invocation.self()));
        for (String method : List.of("onInboundNext", "onInboundError", "drainReceiver")) {
            library.hook(RECEIVE, method, "..").with(delivery);
        }
        library.hook(RECEIVE, "onInboundComplete").with(invocation -> {
            Advice.Exit activation = delivery.enter(invocation);
            Object operations = parent.get(invocation.self());
            if (activation == null || readers.get(operations) == null) {
                return activation;
            }
            return (value, number, thrown) -> {
                activation.exit(value, number, thrown);
                if (isDelivered.isTrue(invocation.self())) {
                    readers.remove(operations);
                }
            };
        });

        Advice sending = invocation ->
                switchToOwner(operationsOfChannel.call(invocation.self(), channel.get(invocation.self())));
        library.hook(SEND, "run").with(sending);
        library.hook(SEND, "trySuccess", "java.lang.Void").with(sending);
        library.hook(SEND, "tryFailure", "java.lang.Throwable").with(sending);
    }

    /** Leaves other protocols alone, since one connection of theirs serves many requests. */
    private Advice.@Nullable Exit switchToOwner(@Nullable Object operations) {
        if (!ofHttp.appliesTo(operations)) {
            return null;
        }
        NettyExchanges.Exchange exchange = exchanges.get(operations);
        return Activations.switchTo(requests, exchange != null ? exchange.call : readers.get(operations));
    }
}
