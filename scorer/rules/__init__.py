"""The rules that mark a path against an instruction in a scene."""
