// Checks the C# binding, and prints its layouts as assertions for a C++ compiler.

using System;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text;
using Tickback;

sealed unsafe class BindingCheck : Rules {
  struct Input {
    public Bool Fire { get; set; }
  }

  protected override void Step(Step step) {}

  protected override void TickWorld(Server server) { Context.ServerDestroy(server); }

  static string Snake(string pascal) {
    var name = new StringBuilder();
    foreach (char letter in pascal.Replace("Turn180", "Turn_180"))
      name.Append(char.IsUpper(letter) && name.Length > 0 ? "_" : "").Append(char.ToLowerInvariant(letter));
    return name.ToString();
  }

  static void PrintLayout(Type type) {
    GCHandle.Alloc(Activator.CreateInstance(type), GCHandleType.Pinned).Free();  // Throws unless blittable.
    string name = "tb_" + Snake(type.Name.Replace("ContextMemory", "Context"));
    Console.WriteLine($"static_assert(sizeof({name}) == {Marshal.SizeOf(type)});");
    foreach (FieldInfo field in type.GetFields())
      Console.WriteLine($"static_assert(offsetof({name}, {Snake(field.Name)}) == {Marshal.OffsetOf(type, field.Name)});");
  }

  static bool ACallbacksErrorComesOutOfTheUpdate() {
    using (var tb = new Context())
    using (var schema = new Schema()) {
      Game game = schema.Type<Input>(new TypeDef { Role = Role.Command }).CreateGame(tb);
      var config = new ServerConfig { User = tb.UserFor(new BindingCheck()) };
      tb.ServerCreate(game, ref config, 0, out Server server);
      try {
        tb.ServerUpdate(server, 100 * Context.Millisecond);
        return false;
      } catch (TickbackException error) {
        return error.Status == Status.Busy && error.Message.StartsWith("tb_server_destroy") && tb.ServerDestroy(server);
      }
    }
  }

  static int Main() {
    Marshal.PrelinkAll(typeof(Context));
    foreach (Type type in typeof(Context).Assembly.GetTypes()) {
      if (type.IsPublic && type.IsValueType && !type.IsEnum && type != typeof(Bool)) PrintLayout(type);
    }
    return ACallbacksErrorComesOutOfTheUpdate() ? 0 : 1;
  }
}
