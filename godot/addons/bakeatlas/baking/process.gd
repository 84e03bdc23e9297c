@tool
extends RefCounted
## Another program, running beside the engine. Nothing is heard of it but in [method poll].

## A line of its standard output.
signal said(line: String)
## A line of its standard error.
signal complained(line: String)
## Not sent after [method kill].
signal ended(exit_code: int)

const LineReader := preload("line_reader.gd")
const Locations := preload("locations.gd")

const _NO_PROCESS: int = -1

var _pid: int = _NO_PROCESS
var _output: LineReader
var _errors: LineReader


## Returns why the baker could not be started, or nothing.
func start_baker(arguments: PackedStringArray, program: String = Locations.program()) -> String:
	if not FileAccess.file_exists(program):
		return (
			"%s not found: use the addon's release, or name the program in %s or $%s"
			% [program, Locations.PROGRAM_SETTING, Locations.PROGRAM_VARIABLE]
		)
	if Locations.make_executable(program) != OK:
		return "%s is not executable, and cannot be made so" % program
	return _start(program, arguments)


## Starts another Godot on this project. Returns why it could not be started, or nothing.
func start_engine(arguments: PackedStringArray) -> String:
	var command: PackedStringArray = Locations.engine()
	command.append_array(["--path", Locations.absolute("res://"), "--audio-driver", "Dummy"])
	return _start(command[0], command.slice(1) + arguments)


## Whether it was running, and has been ended.
func kill() -> bool:
	if _pid == _NO_PROCESS or not OS.is_process_running(_pid) or OS.kill(_pid) != OK:
		return false
	_pid = _NO_PROCESS
	return true


func poll() -> void:
	if _pid == _NO_PROCESS:
		return
	# Asked before reading, so that nothing written in between is lost.
	var pid: int = _pid
	var has_ended: bool = not OS.is_process_running(pid)
	for line: String in _errors.take_lines():
		complained.emit(line.trim_suffix("\r"))
	for line: String in _output.take_lines():
		said.emit(line.trim_suffix("\r"))
	if has_ended:
		_pid = _NO_PROCESS
		ended.emit(OS.get_process_exit_code(pid))


func _start(program: String, arguments: PackedStringArray) -> String:
	# OS.execute would give the arguments to a shell, which runs what a mod's name holds in $(...).
	var process: Dictionary = OS.execute_with_pipe(program, arguments, false)
	if process.is_empty():
		return "%s could not be started" % program
	var output: FileAccess = process["stdio"]
	var errors: FileAccess = process["stderr"]
	_pid = process["pid"]
	_output = LineReader.new(output)
	_errors = LineReader.new(errors)
	return ""
