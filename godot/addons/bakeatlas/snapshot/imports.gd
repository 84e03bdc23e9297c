extends RefCounted
## Tells whether the engine's imported copy of a file is that of the file as it is now. Only the editor
## imports, so a script would otherwise be handed an old texture without a word.


## With [param by_time], settings that were saved after the import count too. They may be unchanged,
## so that is a reason to let the editor look, and not to refuse.
static func is_current(path: String, by_time: bool) -> bool:
	var settings: ConfigFile = ConfigFile.new()
	if settings.load(path + ".import") != OK:
		return not by_time
	var results: Array = settings.get_value("deps", "dest_files", [])
	if results.is_empty():
		# The import has failed or was never made. Loading the file says which.
		return not by_time
	for result: String in results:
		if not FileAccess.file_exists(result):
			return false
	var first: String = results[0]
	var stamp: String = first.get_base_dir().path_join("%s-%s.md5" % [path.get_file(), path.md5_text()])
	if not FileAccess.file_exists(stamp):
		return false
	if by_time and FileAccess.get_modified_time(path + ".import") >= FileAccess.get_modified_time(stamp) + 1:
		return false
	return FileAccess.get_file_as_string(stamp).contains('source_md5="%s"' % FileAccess.get_md5(path))
