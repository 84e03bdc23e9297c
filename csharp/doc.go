// Package csharp tests the .NET reader in this folder against the Go code and the Godot addon. Its
// tests have the build tag "integration", and find dotnet by $DOTNET or on the PATH.
package csharp
