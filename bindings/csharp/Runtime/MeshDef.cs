namespace Tickback {
  public sealed partial class MeshDef {
    /// <summary>The twelve triangles of a box between two corners, as for a floor or a wall.</summary>
    public static MeshDef Box(Vec3 min, Vec3 max) {
      var corners = new Vec3[8];
      for (int i = 0; i < 8; ++i)
        corners[i] = new Vec3((i & 1) == 0 ? min.X : max.X, (i & 2) == 0 ? min.Y : max.Y, (i & 4) == 0 ? min.Z : max.Z);
      return new MeshDef {
        Vertices = corners,
        Indices = new uint[] { 0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5 },
      };
    }
  }
}
