package dev.ringmark.decoder.model;

/** What a field of a packet or of an event's header means. CTF 2 declares it, and CTF 1.8 goes by the field's name. */
public enum FieldRole {
    MAGIC("packet-magic-number", "magic", Scope.PACKET_HEADER),
    UUID("metadata-stream-uuid", "uuid", Scope.PACKET_HEADER),
    STREAM_CLASS("data-stream-class-id", "stream_id", Scope.PACKET_HEADER),
    STREAM_INSTANCE("data-stream-id", "stream_instance_id", Scope.PACKET_HEADER),
    PACKET_BITS("packet-total-length", "packet_size", Scope.PACKET_CONTEXT),
    CONTENT_BITS("packet-content-length", "content_size", Scope.PACKET_CONTEXT),
    TIME("default-clock-timestamp", "timestamp_begin", Scope.PACKET_CONTEXT),
    END_TIME("packet-end-default-clock-timestamp", "timestamp_end", Scope.PACKET_CONTEXT),
    LOST_SO_FAR("discarded-event-record-counter-snapshot", "events_discarded", Scope.PACKET_CONTEXT),
    SEQUENCE("packet-sequence-number", "packet_seq_num", Scope.PACKET_CONTEXT),
    EVENT_ID("event-record-class-id", "id", Scope.EVENT_HEADER);

    /** As CTF 2 spells it. */
    public final String label;

    /** The name that gives a CTF 1.8 field this role. */
    public final String fieldName;

    private final Scope scope;

    FieldRole(String label, String fieldName, Scope scope) {
        this.label = label;
        this.fieldName = fieldName;
        this.scope = scope;
    }

    public boolean isAllowedIn(Scope place) {
        return place == scope || (this == TIME && place == Scope.EVENT_HEADER);
    }
}
