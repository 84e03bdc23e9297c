#nullable enable
namespace Bakeatlas;

using System;
using System.Buffers.Binary;
using System.Linq;
using System.Numerics;

/// <summary>
/// How a model looks from all round. It lets one picture stand for the model from any direction and under
/// any light. Directions are in the model's space, in finite degrees, as those of a <see cref="Frame"/>.
/// </summary>
public sealed class Sides
{
    // docs/reference/cache-format.md gives the layout and the formulas.
    private const int Yaws = 8, YawStep = 45, Pitches = 4, PitchStep = 30, HeaderBytes = 16, SideBytes = 36;
    private const int Open = 0, Shadowed = 8, LastOpen = 16, LastShadowed = 17, Color = 20, Mirror = 23, Glow = 24, Bulge = 27;
    private const int Width = 28, Height = 31, Origin = 32;
    private const float LeastWidth = 0.01f, Darkest = 1e-6f, Radians = MathF.PI / 180;

    private readonly Vector3 _foot;
    private readonly float _size;

    private Sides(byte[] packed, float[] header) => (Packed, _foot, _size) = (packed, new Vector3(header), header[3]);

    /// <summary>The bytes as the cache has them, for a shader of your own.</summary>
    public ReadOnlyMemory<byte> Packed { get; }

    /// <summary>The factor on the linear colour of a lit frame that gives it the model's mean colour from a direction, under a light.</summary>
    public Vector3 Gain(Frame frame, Light baked, float yaw, float pitch, Light light) =>
        MeanColor(yaw, pitch, light) / (MeanColor(frame.Yaw, frame.Pitch, baked) + new Vector3(Darkest));

    /// <summary>
    /// The map from a frame's <see cref="Frame.Quad"/> to where it covers the model from a direction: in metres
    /// from the model's origin, along that camera's right and up.
    /// </summary>
    public Matrix3x2 Place(Frame frame, float yaw, float pitch)
    {
        Matrix3x2.Invert(Shape(frame.Yaw, frame.Pitch), out Matrix3x2 toCoordinates);
        return toCoordinates * Shape(yaw, pitch);
    }

    /// <summary>Null unless the bytes start with a whole table.</summary>
    internal static Sides? Unpack(byte[] packed)
    {
        if (packed.Length < HeaderBytes + (Yaws * Pitches * SideBytes))
        {
            return null;
        }
        float[] header = [.. Enumerable.Range(0, 4).Select(i => BinaryPrimitives.ReadSingleLittleEndian(packed.AsSpan(4 * i)))];
        return header.All(float.IsFinite) ? new Sides(packed, header) : null;
    }

    private static float Steps(float yaw) => (yaw % 360 / YawStep) + Yaws;

    private Vector3 MeanColor(float yaw, float pitch, Light light)
    {
        float Factor(int field) => (Blend(field, Steps(yaw), pitch) - 128) / 127;
        float Share(int field) => Blend(field, Steps(yaw), pitch) / 255;
        Vector3 Shares(int first) => new(Share(first), Share(first + 1), Share(first + 2));

        (float sin, float cos) = MathF.SinCos((light.Yaw - yaw) * Radians);
        (float y, float level) = MathF.SinCos(light.Pitch * Radians);
        (float x, float z) = (sin * level, cos * level);
        ReadOnlySpan<float> terms = [1, x, y, z, x * y, y * z, z * x, (x * x) - (z * z)];
        float sunny = Factor(light.Shadows ? LastShadowed : LastOpen) * y * y;
        for (int i = 0; i < terms.Length; i++)
        {
            sunny += Factor((light.Shadows ? Shadowed : Open) + i) * terms[i];
        }
        float shine = MathF.Min(8 * Vector3.Dot(light.Sky, new Vector3(0.3f, 0.59f, 0.11f)), 1);
        Vector3 sky = light.Sky * (1 - (Share(Mirror) * (1 - shine)));
        return (Shares(Color) * (sky + (MathF.Max(sunny, 0) * light.Sun))) + Shares(Glow);
    }

    private Matrix3x2 Shape(float yaw, float pitch)
    {
        float steps = Steps(yaw);
        float along = steps - MathF.Floor(steps);
        float Signed(int field) => (Blend(field, steps, pitch) - 128) / 127;
        float bulge = (Blend(Bulge, steps - along, pitch) - 128) / 127;
        Vector3 foot = Vector3.Transform(_foot, Matrix4x4.CreateRotationY(-yaw * Radians) * Matrix4x4.CreateRotationX(pitch * Radians));
        return new Matrix3x2(
            MathF.Max(Signed(Width) * (1 + (4 * along * (1 - along) * bulge)), LeastWidth), 0,
            0, Signed(Height),
            foot.X + (Signed(Origin) * _size), foot.Y + (Signed(Origin + 1) * _size));
    }

    /// <summary>One byte of a side, blended between the four sides of the grid around a direction.</summary>
    private float Blend(int field, float steps, float pitch)
    {
        float height = Math.Clamp(pitch / PitchStep, 0, Pitches - 1);
        int row = Math.Min((int)height, Pitches - 2);
        float AtYaw(int column)
        {
            int place = HeaderBytes + (column % Yaws * Pitches * SideBytes) + (field / 4 * 4 * Pitches) + (4 * row) + (field % 4);
            return float.Lerp(Packed.Span[place], Packed.Span[place + 4], height - row);
        }
        return float.Lerp(AtYaw((int)steps), AtYaw((int)steps + 1), steps - MathF.Floor(steps));
    }
}
