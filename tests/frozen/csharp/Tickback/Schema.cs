using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text;

namespace Tickback {

/// <summary>Describes a game's structs, which must be blittable. A type's id is its place in the order added.</summary>
public sealed unsafe class Schema : IDisposable {
  readonly List<TypeDef> types = new List<TypeDef>();
  readonly List<List<FieldDef>> fields = new List<List<FieldDef>>();
  readonly List<List<ShapeDef>> shapes = new List<List<ShapeDef>>();
  readonly List<GCHandle> pins = new List<GCHandle>();
  Type last;

  public Schema Type<T>(TypeDef def) where T : struct {
    last = typeof(T);
    def.Size = (uint)sizeof(TypeDef);
    def.Name = Pin(last.Name);
    def.Bytes = (uint)Marshal.SizeOf(last);
    types.Add(def);
    fields.Add(new List<FieldDef>());
    shapes.Add(new List<ShapeDef>());
    return this;
  }

  /// <summary>Adds a member of the last type, such as "Health" or "Body.Origin".</summary>
  public Schema Field(string path, FieldDef def, string movesAt = null) {
    Type member = last;
    foreach (string name in path.Split('.')) {
      def.Offset += (uint)Marshal.OffsetOf(member, name);
      member = member.GetField(name, BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic).FieldType;
    }
    def.Size = (uint)sizeof(FieldDef);
    def.Name = Pin(path);
    def.Bytes = (uint)Marshal.SizeOf(member.IsEnum ? Enum.GetUnderlyingType(member) : member);
    def.MovesAt = Pin(movesAt);
    fields[fields.Count - 1].Add(def);
    return this;
  }

  /// <summary>Adds a hitbox that follows fields of the last type.</summary>
  public Schema Shape(Hitbox hitbox, string at, string turn = null, string when = null, long equals = 1) {
    shapes[shapes.Count - 1].Add(new ShapeDef {
      Size = (uint)sizeof(ShapeDef), Hitbox = hitbox, At = Pin(at), Turn = Pin(turn), When = Pin(when), Is = equals,
    });
    return this;
  }

  /// <summary>Its callbacks go to the Rules that each server or client is given as its User.</summary>
  public Game CreateGame(Context context) {
    TypeDef[] table = types.ToArray();
    for (int i = 0; i < table.Length; ++i) {
      table[i].Fields = (FieldDef*)Pin(fields[i].ToArray());
      table[i].FieldCount = (uint)fields[i].Count;
      table[i].Shapes = (ShapeDef*)Pin(shapes[i].ToArray());
      table[i].ShapeCount = (uint)shapes[i].Count;
    }
    GameDef def = Rules.Callbacks();
    def.Types = (TypeDef*)Pin(table);
    def.TypeCount = (uint)table.Length;
    context.GameCreate(ref def, out Game game);
    return game;
  }

  public void Dispose() {
    foreach (GCHandle pin in pins) pin.Free();
    pins.Clear();
  }

  byte* Pin(string text) => text == null ? null : Pin(Encoding.UTF8.GetBytes(text + '\0'));

  byte* Pin(Array items) {
    pins.Add(GCHandle.Alloc(items, GCHandleType.Pinned));
    return (byte*)pins[pins.Count - 1].AddrOfPinnedObject();
  }
}

}
