@tool
class_name BillboardBakeResult
extends RefCounted
## How a [BillboardBaker]'s run ended. The lists hold definition names, such as "object.palm".

enum Status {
	UP_TO_DATE,  ## The cache is up to date.
	PARTLY_FAILED,  ## It is up to date, except for definitions or mods that failed.
	FAILED,  ## The old cache, if there is one, is untouched. [member error] says why.
	CANCELLED,  ## The cache is whole: the old one, or the new one if the bake had just ended.
}

var status: Status = Status.FAILED
## Why the run failed. Empty unless [member status] is [constant FAILED].
var error: String
## The cache to open now. Empty if there is none, and the game must go on without billboards.
var cache_path: String
## What differs from the cache that the game had before: all, if that was damaged or another version's.
## If this is empty, there is no need to reload.
var changed: PackedStringArray
## What was drawn anew.
var baked: PackedStringArray
## What had a picture, and no longer asks for one.
var removed: PackedStringArray
## What did not get the picture that it asks for. It may still have the one that the game came with.
var failed: PackedStringArray
## Warnings and failures, each as "file:line: definition: text". They can quote mods: show them as
## plain text.
var messages: PackedStringArray
