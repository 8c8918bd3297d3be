package dev.ringmark.decoder.model;

/**
 * What the events of one id have in common.
 *
 * @param modelUri the {@code model.emf.uri} attribute, or the empty string
 */
public record EventClass(long id, String name, String modelUri, Type.Struct context, Type.Struct fields) {}
