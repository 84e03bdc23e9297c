## Reads values of parsed JSON by type. The first one that is wrong is remembered, and reads as a
## default, so that a caller checks once, at the end.
extends RefCounted

const MAX_INTEGER := (1 << 31) - 1

## The key of the first wrong value, or empty.
var bad_key := ""


func require(condition: bool, key: String) -> void:
	if not condition and bad_key.is_empty():
		bad_key = key


func to_object(value: Variant, key: String) -> Dictionary:
	require(value is Dictionary, key)
	return value if value is Dictionary else {}


## An absent or null object is empty.
func object(from: Dictionary, key: String) -> Dictionary:
	return {} if from.get(key) == null else to_object(from[key], key)


## An absent or null list is empty.
func list(from: Dictionary, key: String) -> Array:
	var value: Variant = from.get(key)
	require(value == null or value is Array, key)
	return value if value is Array else []


func text(from: Dictionary, key: String) -> String:
	var value: Variant = from.get(key, "")
	require(value is String, key)
	return value if value is String else ""


func number(from: Dictionary, key: String) -> float:
	var value: Variant = from.get(key, 0.0)
	if value is float:
		return value
	require(false, key)
	return 0.0


func integer(from: Dictionary, key: String, least: int, most: int) -> int:
	var value := number(from, key)
	require(value >= least and value <= most and value == floorf(value), key)
	return int(clampf(value, least, most))


func to_numbers(value: Variant, key: String, count: int) -> PackedFloat64Array:
	var items: Array = value if value is Array else []
	var floats := 0
	for item: Variant in items:
		if item is float:
			floats += 1
	if floats == count and items.size() == count:
		return PackedFloat64Array(items)
	require(false, key)
	var zeros := PackedFloat64Array()
	zeros.resize(count)
	return zeros


func numbers(from: Dictionary, key: String, count: int) -> PackedFloat64Array:
	return to_numbers(from.get(key), key, count)
