// Times the duel of examples/csharp, as `tickback bench all` times it in C++ and in C. It prints the processor
// time of the lab, in milliseconds for each second of play.
//
//   TimeDuel.exe PLAYERS SECONDS

using System;
using System.Diagnostics;
using Tickback;

static unsafe class TimeDuel {
  const long WarmUp = 2 * Context.Second;

  static TimeSpan ProcessorTime() => Process.GetCurrentProcess().TotalProcessorTime;

  static void Main(string[] words) {
    int players = int.Parse(words[0]), seconds = int.Parse(words[1]);
    using (var tb = new Context()) {
      var config = new ServerConfig { MaxClients = players, User = tb.UserFor(new Duel()) };
      var setup = new LabConfig { Seed = 1 };
      tb.LabCreate(Duel.Describe(tb), ref config, ref setup, out Lab lab);
      for (int i = 0; i < players; ++i) {
        var player = new ClientConfig { User = tb.UserFor(new Duel()) };
        Seat seat = Duel.Seat(80 * Context.Millisecond, 0, 0.01);
        tb.LabAdd(lab, ref player, ref seat, out Client client);
      }

      tb.LabRun(lab, WarmUp);
      TimeSpan began = ProcessorTime();
      tb.LabRun(lab, seconds * Context.Second);
      Console.WriteLine((ProcessorTime() - began).TotalMilliseconds / seconds);
    }
  }
}
