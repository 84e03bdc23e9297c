## A cache's ZIP file in memory, which any number of threads may read. The engine's ZIPReader would keep the file open,
## and Windows does not replace a file that is open.
extends RefCounted

## A cache ends with the CRC-32 of all bytes before this text, in this many hex digits.
const SEAL_PREFIX := "bakeatlas crc32 "
const SEAL_DIGITS := 8

# The layout of a ZIP file: PKWARE's APPNOTE, section 4.3.
const _END_SIGNATURE := 0x06054b50
const _END_BYTES := 22
const _MAX_COMMENT_BYTES := 0xffff
const _LISTING_BYTES := 46
const _HEADER_BYTES := 30
const _STORED := 0
## The most that deflate can shrink anything by, so a larger size is damage and takes no memory.
const _MAX_GROWTH := 1032
# The engine computes a CRC-32 only inside zlib, so data are checked by wrapping them as gzip (RFC 1952).
const _GZIP_HEADER: PackedByteArray = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0]
const _MAX_STORED_BLOCK := 0xffff

## Whether the file is byte for byte what a bake wrote. One that another tool has packed again is not.
var is_sealed := false

var _bytes: PackedByteArray
var _members: Dictionary[String, Member] = {}


class Member:
	var is_stored: bool
	var checksum: int
	var size: int
	## Where its packed bytes lie in the file.
	var start: int
	var end: int


func _init(bytes: PackedByteArray) -> void:
	_bytes = bytes
	_read_directory()
	var seal_start := maxi(bytes.size() - SEAL_PREFIX.length() - SEAL_DIGITS, 0)
	var seal := bytes.slice(seal_start).get_string_from_ascii()
	var digits := seal.right(SEAL_DIGITS)
	if seal.begins_with(SEAL_PREFIX) and digits.is_valid_hex_number():
		is_sealed = _has_checksum(0, seal_start, digits.hex_to_int())


## True if the ZIP's directory is missing or damaged.
func is_empty() -> bool:
	return _members.is_empty()


## A member's unpacked length, or -1 if there is none of that name.
func get_size(name: String) -> int:
	return _members[name].size if _members.has(name) else -1


## A member's content. Empty if it is missing or damaged.
func read(name: String) -> PackedByteArray:
	if get_size(name) <= 0:
		return PackedByteArray()
	var member := _members[name]
	var packed := _bytes.slice(member.start, member.end)
	if member.is_stored:
		return packed if is_sealed or _has_checksum(member.start, member.end, member.checksum) else PackedByteArray()
	var gzip := _GZIP_HEADER + packed + _gzip_trailer(member.checksum, member.size)
	return gzip.decompress(member.size, FileAccess.COMPRESSION_GZIP)


func _read_directory() -> void:
	var end := _bytes.size() - _END_BYTES
	var earliest := maxi(end - _MAX_COMMENT_BYTES, 0)
	while end >= earliest and _bytes.decode_u32(end) != _END_SIGNATURE:
		end -= 1
	if end < earliest:
		return
	var members: Dictionary[String, Member] = {}
	var listing := _bytes.decode_u32(end + 16)
	for number in _bytes.decode_u16(end + 10):
		var member := _read_listing(listing) if listing + _LISTING_BYTES <= end else null
		if member == null:
			return
		var name_end := listing + _LISTING_BYTES + _bytes.decode_u16(listing + 28)
		members[_bytes.slice(listing + _LISTING_BYTES, name_end).get_string_from_utf8()] = member
		listing = name_end + _bytes.decode_u16(listing + 30) + _bytes.decode_u16(listing + 32)
	_members = members


## The member that the directory lists at an offset. Null if it would not fit in the file.
func _read_listing(listing: int) -> Member:
	var header := _bytes.decode_u32(listing + 42)
	if header + _HEADER_BYTES > _bytes.size():
		return null
	var member := Member.new()
	member.is_stored = _bytes.decode_u16(listing + 10) == _STORED
	member.checksum = _bytes.decode_u32(listing + 16)
	member.size = _bytes.decode_u32(listing + 24)
	member.start = header + _HEADER_BYTES + _bytes.decode_u16(header + 26) + _bytes.decode_u16(header + 28)
	member.end = member.start + _bytes.decode_u32(listing + 20)
	var most := (member.end - member.start) * (1 if member.is_stored else _MAX_GROWTH)
	return member if member.end <= _bytes.size() and member.size <= most else null


## Passes a range of the file through zlib as stored blocks (RFC 1951, section 3.2.4), a little at a time.
func _has_checksum(start: int, end: int, checksum: int) -> bool:
	var gzip := StreamPeerGZIP.new()
	gzip.start_decompression(false, 2 * _MAX_STORED_BLOCK)
	gzip.put_data(_GZIP_HEADER)
	for from: int in range(start, end, _MAX_STORED_BLOCK):
		var length := mini(end - from, _MAX_STORED_BLOCK)
		var block := PackedByteArray([int(from + length == end), 0, 0, 0, 0])
		block.encode_u16(1, length)
		block.encode_u16(3, length ^ 0xffff)
		gzip.put_data(block + _bytes.slice(from, from + length))
		gzip.get_data(gzip.get_available_bytes())
	return gzip.put_data(_gzip_trailer(checksum, end - start)) == OK


static func _gzip_trailer(checksum: int, size: int) -> PackedByteArray:
	return PackedInt32Array([checksum, size]).to_byte_array()
