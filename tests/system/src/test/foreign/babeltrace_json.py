"""Writes what Babeltrace 2 reads in each named directory as a line of JSON, in the shape of `ringmark print`."""

import json
import sys

import bt2


def plain(field):
    if isinstance(field, bt2._BoolFieldConst):
        return bool(field)
    if isinstance(field, bt2._BitArrayFieldConst):
        bits = field.value_as_integer
        has_flags = any(True for _ in field.cls)
        return {"value": bits, "flags": sorted(field.active_flag_labels)} if has_flags else bits
    if isinstance(field, bt2._OptionFieldConst):
        return plain(field.field) if field.has_field else None
    if isinstance(field, getattr(bt2, "_BlobFieldConst", ())):
        return bytes(field.data).hex()
    if isinstance(field, bt2._EnumerationFieldConst):
        return field.labels[0] if field.labels else int(field)
    if isinstance(field, bt2._IntegerFieldConst):
        return int(field)
    if isinstance(field, bt2._RealFieldConst):
        return float(field)
    if isinstance(field, bt2._StringFieldConst):
        return str(field)
    if isinstance(field, bt2._VariantFieldConst):
        return plain(field.selected_option)
    if isinstance(field, bt2._ArrayFieldConst):
        return [plain(item) for item in field]
    return {name: plain(member) for name, member in (field or {}).items()}


def describe(message):
    event = message.event
    timed = event.stream.cls.default_clock_class is not None
    context = plain(event.packet.context_field if event.packet is not None else None)
    context.update(plain(event.common_context_field))
    context.update(plain(event.specific_context_field))
    return {
        "ns": message.default_clock_snapshot.ns_from_origin if timed else 0,
        "name": event.name,
        "context": context,
        "fields": plain(event.payload_field),
    }


for directory in sys.argv[1:]:
    result = {"events": [], "lost": 0, "lost_packets": 0}
    for item in bt2.TraceCollectionMessageIterator(directory):
        if isinstance(item, bt2._EventMessageConst):
            result["events"].append(describe(item))
        elif isinstance(item, bt2._DiscardedEventsMessageConst):
            result["lost"] += item.count or 0
        elif isinstance(item, bt2._DiscardedPacketsMessageConst):
            result["lost_packets"] += item.count or 0
    print(json.dumps(result))
