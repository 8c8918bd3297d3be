/** Lets a test see which request is current in a sample's code: it probes {@link #step}. */
final class Steps {
    private Steps() {}

    static String step(String name) {
        return name;
    }

    /** The header for a request whose id is that number. */
    static String traceparent(int request) {
        return "00-%032d-b7ad6b7169203331-01".formatted(request);
    }
}
