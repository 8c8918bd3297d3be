package dev.ringmark.system;

import dev.ringmark.Marker;
import java.math.BigInteger;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A format, a call, and what readers should then give.
 *
 * @param json the event's {@code fields}, with single quotes for double ones
 * @param text how {@code ringmark print} shows them
 */
record Shape(String format, Consumer<Marker> call, String json, String text) {
    static final List<Shape> ALL = Stream.of(naming(), awkwardNames(), integers(), javaHabits(), wide())
            .flatMap(List::stream)
            .toList();

    /** Makes every call, each with a marker of its own. */
    public static void main(String[] args) {
        for (int i = 0; i < ALL.size(); i++) {
            ALL.get(i).call().accept(Marker.define(markerName(i), ALL.get(i).format()));
        }
    }

    static String markerName(int index) {
        return "shape:" + index;
    }

    private static List<Shape> naming() {
        return List.of(
                new Shape("", m -> m.mark(), "{}", ""),
                new Shape(" ", m -> m.mark(), "{}", ""),
                new Shape("fd %d path %s", m -> m.mark(3, "/a"), "{'fd':3,'path':'/a'}", "fd 3 path /a"),
                new Shape("fd=%d", m -> m.mark(3), "{'fd':3}", "fd=3"),
                new Shape("fd:%d", m -> m.mark(3), "{'fd':3}", "fd:3"),
                new Shape("a %d, b %d", m -> m.mark(1, 2), "{'a':1,'b':2}", "a 1, b 2"),
                new Shape("%d %s", m -> m.mark(1, "x"), "{'arg1':1,'arg2':'x'}", "1 x"),
                new Shape("took %dms %d", m -> m.mark(1, 2), "{'took':1,'arg2':2}", "took 1ms 2"),
                new Shape("ip 0x%lX", m -> m.mark(0xBEEF), "{'ip':48879}", "ip 0xBEEF"),
                new Shape("order #%d", m -> m.mark(7), "{'order':7}", "order #7"),
                new Shape("path \"%s\"", m -> m.mark("p"), "{'path':'p'}", "path \"p\""),
                new Shape("state %ld ## rq %p", m -> m.mark(1, 255), "{'state':1,'rq':255}", "state 1 ## rq 0xff"));
    }

    private static List<Shape> awkwardNames() {
        return List.of(
                new Shape("string %s event %d", m -> m.mark("s", 1), "{'string':'s','event':1}", "string s event 1"),
                new Shape("struct %d align %d", m -> m.mark(1, 2), "{'struct':1,'align':2}", "struct 1 align 2"),
                new Shape("Bool %d Complex %d", m -> m.mark(1, 2), "{'Bool_':1,'Complex_':2}", "Bool 1 Complex 2"),
                new Shape("x %d _x %d", m -> m.mark(1, 2), "{'x':1,'_x_2':2}", "x 1 _x 2"),
                new Shape("_x %s x %s", m -> m.mark("a", "b"), "{'_x':'a','x_2':'b'}", "_x a x b"),
                new Shape("x %d x %d", m -> m.mark(1, 2), "{'x':1,'x_2':2}", "x 1 x 2"),
                new Shape("a$b %d größe %d", m -> m.mark(1, 2), "{'a_b':1,'grosse':2}", "a$b 1 größe 2"),
                new Shape("名前 %d 9th %d", m -> m.mark(1, 2), "{'arg1':1,'9th':2}", "名前 1 9th 2"),
                new Shape("s %s s_length %d", m -> m.mark("a", 9), "{'s':'a','s_length':9}", "s a s_length 9"),
                new Shape("id %d vtid %d", m -> m.mark(8, 9), "{'id':8,'vtid':9}", "id 8 vtid 9"),
                new Shape("rq->curr %p", m -> m.mark(16), "{'rq_curr':16}", "rq->curr 0x10"),
                new Shape("rw(SYNC,META) %lX", m -> m.mark(10), "{'rw_SYNC_META':10}", "rw(SYNC,META) A"));
    }

    private static List<Shape> integers() {
        return List.of(
                new Shape("n %d", m -> m.mark(Long.MIN_VALUE), "{'n':-9223372036854775808}", "n -9223372036854775808"),
                new Shape("n %d", m -> m.mark(Long.MAX_VALUE), "{'n':9223372036854775807}", "n 9223372036854775807"),
                new Shape(
                        "%d %d %d",
                        m -> m.mark((byte) -1, (short) -2, 'A'), "{'arg1':-1,'arg2':-2,'arg3':65}", "-1 -2 65"),
                new Shape("a %hhu b %hd", m -> m.mark(0x1FF, 0x18000), "{'a':255,'b':-32768}", "a 255 b -32768"),
                new Shape("n %llu", m -> m.mark(-1), "{'n':18446744073709551615}", "n 18446744073709551615"),
                new Shape("a %Lu b %zu", m -> m.mark(1L << 32, 2), "{'a':4294967296,'b':2}", "a 4294967296 b 2"),
                new Shape("a %08x b %o", m -> m.mark(255, 8), "{'a':255,'b':8}", "a 000000ff b 10"),
                new Shape("load %d%%", m -> m.mark(99), "{'load':99}", "load 99%"),
                new Shape("n #4x%x", m -> m.mark(-1), "{'n':4294967295}", "n ffffffff"),
                new Shape("state #2d%ld", m -> m.mark(0x1FFFF), "{'state':-1}", "state -1"),
                new Shape("ip #p%lu", m -> m.mark(1L << 40), "{'ip':1099511627776}", "ip 1099511627776"),
                new Shape("saddr #n4u%lu", m -> m.mark(0x7F000001), "{'saddr':2130706433}", "saddr 2130706433"));
    }

    private static List<Shape> javaHabits() {
        return List.of(
                new Shape("s %-10s|", m -> m.mark("left"), "{'s':'left'}", "s left      |"),
                new Shape("f %.2f", m -> m.mark(3.14159), "{'f':3.14159}", "f 3.14"),
                new Shape("f %.1f g #4f%.1f", m -> m.mark(2, 0.1), "{'f':2.0,'g':0.1}", "f 2.0 g 0.1"),
                new Shape("f %f", m -> m.mark(Double.NEGATIVE_INFINITY), "{'f':'-Infinity'}", "f -Infinity"),
                new Shape("b %02x", m -> m.mark((byte) -2), "{'b':18446744073709551614}", "b fe"),
                new Shape("f %.2f g %f", m -> m.mark(1.005, 0.5f), "{'f':1.005,'g':0.5}", "f 1.01 g 0.500000"),
                new Shape("c %c d %c", m -> m.mark('é', 0x1F600), "{'c':'é','d':'😀'}", "c é d 😀"),
                new Shape("a %b b %b", m -> m.mark(true, (Object) false), "{'a':true,'b':false}", "a true b false"),
                new Shape("s %s", m -> m.mark(List.of(1, 2)), "{'s':'[1, 2]'}", "s [1, 2]"),
                new Shape("s %s", m -> m.mark((Integer) null), "{'s':null}", "s null"),
                new Shape("a %s b %s", m -> m.mark(1, 0.5f), "{'a':'1','b':'0.5'}", "a 1 b 0.5"),
                new Shape("a %d b %d", m -> m.mark(new AtomicLong(5), BigInteger.TEN), "{'a':5,'b':10}", "a 5 b 10"));
    }

    private static List<Shape> wide() {
        return List.of(
                new Shape(
                        "a %d b %s c %b d %.1f e %c",
                        m -> m.mark(1, "x", true, 0.5, 'y'),
                        "{'a':1,'b':'x','c':true,'d':0.5,'e':'y'}",
                        "a 1 b x c true d 0.5 e y"),
                new Shape(
                        "a %d b %d c %d d %d e %d f %s",
                        m -> m.mark(1, 2, 3, 4, 5, (Object[]) null),
                        "{'a':1,'b':2,'c':3,'d':4,'e':5,'f':null}",
                        "a 1 b 2 c 3 d 4 e 5 f null"),
                new Shape(
                        "%d ".repeat(16).strip(),
                        m -> m.mark(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16),
                        IntStream.rangeClosed(1, 16)
                                .mapToObj(n -> "'arg" + n + "':" + n)
                                .collect(Collectors.joining(",", "{", "}")),
                        "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16"));
    }
}
