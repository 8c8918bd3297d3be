package trial;

import dev.ringmark.Marker;
import dev.ringmark.Tracepoint;
import java.lang.invoke.MethodHandles;
import org.agrona.BitUtil;

public final class Main {
    private record Typed(int n) {}

    private static final Marker MARKED = Marker.define("trial:marked", "n %d");
    private static final Tracepoint<Typed> TYPED = Tracepoint.define("trial:typed", Typed.class, MethodHandles.lookup());

    private Main() {}

    public static void main(String[] args) {
        MARKED.mark(BitUtil.findNextPositivePowerOfTwo(9));
        TYPED.emit(new Typed(BitUtil.findNextPositivePowerOfTwo(17)));
    }
}
