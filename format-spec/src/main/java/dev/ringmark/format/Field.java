package dev.ringmark.format;

/** One value of an event, under the name that readers show. */
public record Field(String name, FieldType type) {}
