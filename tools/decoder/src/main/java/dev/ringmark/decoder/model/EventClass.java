package dev.ringmark.decoder.model;

/**
 * What the events of one id have in common.
 *
 * @param modelUri the {@code model.emf.uri} attribute, or the empty string
 * @param logLevel negative if the attribute is missing or no number
 */
public record EventClass(
        long id, String name, String modelUri, long logLevel, Type.Struct context, Type.Struct fields) {}
